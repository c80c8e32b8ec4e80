version: 1
steps: [{fail: One}]
---  # ← a second document starts here
steps: [{fail: Two}]
