"""Everything that puts a memory into the Inbox, and the order in which they are shown."""
