"""Making a version's lookup tables from its sources. Only a load imports this."""
