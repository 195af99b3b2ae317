"""What the tabs show. Each is a list beside the chosen thing; `memtui.tui.tabs` arranges them."""
