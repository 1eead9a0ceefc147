"""Installing the Remote Script, and finding out how it fares. None of this runs in Live."""
