"""The syntax of the expression language. `rocreport.preparation.expressions` evaluates it."""
