"""memtui's own folder: the settings file, profiles, the user's key and the maintenance lock."""
