"""Teams: a git repository of packs and a member list, with no server."""
