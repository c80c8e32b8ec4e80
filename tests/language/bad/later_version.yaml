version: 2  # ← written in version 2, and this runner reads version 1 ‖ upgrade
flows: {}
