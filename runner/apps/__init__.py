"""The kinds of app. Each module here declares its own in `KINDS`.

They load before the browser starts, so each imports its driver only when it is used.
"""

from runner.base.discovery import declared_in
from runner.engine.app_kind import AppKind
from runner.ui.app_configs import AppConfig

APP_KINDS: dict[str, AppKind] = {kind.name: kind for kind in declared_in(__name__, "KINDS")}


def kind_of(config: AppConfig) -> AppKind:
    return next(kind for kind in APP_KINDS.values() if type(config) is kind.config_type)
