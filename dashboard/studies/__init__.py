"""Multiple imputation of tables, and the simulation studies of the blended-distance paper."""
