"""An invented company, with something in every queue. `up --demo` serves it."""
