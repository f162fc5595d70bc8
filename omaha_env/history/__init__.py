"""One record and one referee, under PHH and the sites' formats."""
