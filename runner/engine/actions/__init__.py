"""The one door for actions, and all that stands in it: guards, keys, intents and proof."""
