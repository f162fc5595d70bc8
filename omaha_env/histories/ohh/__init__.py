"""Open Hand History, the JSON format specified at hh-specs.handhistory.org."""
