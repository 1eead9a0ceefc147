"""Live's behaviour over time: playback, launching, recording, and the rules of each edit."""
