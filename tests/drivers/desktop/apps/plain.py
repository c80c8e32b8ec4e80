"""An X window with no toolkit and no accessible tree. It records each click's place."""

import json
import sys
from pathlib import Path

from Xlib import X
from Xlib.display import Display

display = Display()
window = display.screen().root.create_window(
    0, 0, 200, 100, 0, X.CopyFromParent, background_pixel=0x2060A0, event_mask=X.ButtonPressMask
)
window.set_wm_name("Plain")
window.map()
while True:
    event = display.next_event()
    if event.type == X.ButtonPress:
        with Path(sys.argv[1]).open("a") as record:
            record.write(json.dumps(["click", [event.event_x, event.event_y]]) + "\n")
