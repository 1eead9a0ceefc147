"""Following the show: waiting for playback, the tempo or the Session to change."""
