"""Jobs: several guarded tools under one plan and one confirm."""
