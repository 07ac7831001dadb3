"""Tables, FHIR and BDS, all read into the same records."""
