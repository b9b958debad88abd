"""The members' site and its mail. `portal.bootstrap` starts Django; nothing here does on import."""
