/-- Every number here is rational. -/
abbrev Number := Rat
