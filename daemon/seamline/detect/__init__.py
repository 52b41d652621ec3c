"""From features to a verdict, an onset and a source."""
