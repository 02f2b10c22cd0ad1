"""The policy for answers.

- `scopes`: which answers a person may read.
- `changing`: who may edit, decide on or delete one.
- `filling`: who is asked, and for whom a person may answer.
- `once_per.schools`: who answers for a whole school.
- `marks`: to which classes a person may publish a sheet of marks.
- `prefill`: who gets the row that a form starts with.
- `saved_views`: who sees and changes a saved view.
- `widening`: which changes to a form are refused once it has answers.

They work from the form's `visibility_settings` and the person's `relations`.
"""
