"""Tables for what agents may be given: memories, Skills, loadouts, and the record of deliveries."""
