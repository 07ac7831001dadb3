"""People, their measurements, growth references and the clinical rules."""
