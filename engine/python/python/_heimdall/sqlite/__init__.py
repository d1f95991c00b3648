"""The classes of `sqlite3`, over the native `_heimdall_sqlite`."""
