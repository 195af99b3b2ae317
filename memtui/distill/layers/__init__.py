"""Views that are rebuilt from memories and turns: scenarios, dossiers, resume cards and the persona."""
