"""Who answers, and about whom, where a form takes one answer for each school or for each teacher."""
