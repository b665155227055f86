"""What the usual error messages of NumPy and Python mean. Each text is true of every such error."""

import re

_MEANINGS = {
    "truth value of an? (array|Series|empty)": "`if`, `and`, `or`, `not`, `a < x < b` and Python's "
    "own `max` and `min` need one True or False, and here one of them got a whole array. "
    "`np.where`, `&`, `|` and `np.maximum` work entry by entry. `.any()` and `.all()` give one "
    "answer for a whole array.",
    "could not be broadcast|non-broadcastable": "The shapes of two arrays do not fit. `*`, `+` and "
    "`-` work entry by entry (broadcasting): they compare shapes from the last axis, and the "
    "lengths must be equal or 1. `v[:, None]` makes a vector into a column, and `@` is the matrix "
    "product.",
    "could not broadcast input|shape mismatch: value|cannot assign \\d+ input": "The value on the "
    "right of `=` does not have the shape of the places that it should fill.",
    "matmul: Input operand \\d does not have enough": "`@` needs an array on each side, and one "
    "side is a single number. Either that side has lost an axis earlier, or the product needs `*`.",
    "matmul: Input operand|not aligned": "In `A @ B`, the last axis of A must be as long as the "
    "first axis of B. Here they differ.",
    "solve1?: Input operand": "`solve` needs a right-hand side with one entry for each row of the "
    "matrix.",
    "must be square|must be at least two-dim": "This function needs a square matrix.",
    "Cannot cast ufunc '\\w+' output": "An array of integers (or of True and False) cannot hold "
    "the result of `+=`, `-=`, `*=` or `/=` with fractions. A copy of an integer array holds "
    "integers too, and so does `np.zeros_like` of it.",
    "Integers to negative integer powers": "NumPy refuses a negative power of an integer. Use "
    "floats.",
    "np\\.a?(max|min)\\(.*(interpreted as an integer|scalar index|AxisError)": "The second "
    "argument of `np.max` and `np.min` is an axis. `np.maximum` and `np.minimum` compare two "
    "values.",
    "np\\.(zeros|ones|empty)\\(.*Cannot interpret": "A shape is one argument, so it needs its own "
    "brackets: `np.zeros((n, m))`.",
    "(concatenate|stack)\\(.*(scalar index|interpreted as an int|positional arg)": "The arrays to "
    "join are one argument, so they need their own brackets: `np.concatenate([a, b])`.",
    "cannot be interpreted as an integer": "A size, a count or an axis must be an integer. `/` "
    "always gives a float, and `//` keeps integers as integers.",
    "zero-dimensional arrays cannot be conc|must have same number of dim|must match exactly": "The "
    "arrays that you join must have the same number of axes, and the same lengths on every axis "
    "but one. A single number needs brackets: `[0]`.",
    "AxisError": "The array does not have that axis. Axes are counted from 0, and a vector has "
    "only axis 0.",
    "too many indices|invalid index to scalar": "The value has fewer axes than you gave indices.",
    "must be a 2-dimensional|Expected 2D array": "This function needs a table with one row for "
    "each point, even for one point. `X[i]` is a vector, and `X[[i]]` is a table with one row.",
    "is out of bounds for axis|index out of range": "An index is past the end. With n entries, "
    "the indices go from 0 to n − 1.",
    "boolean index did not match": "A mask of True and False must be as long as the axis that it "
    "selects from.",
    "used as indices must be|only integers, slices|indices must be integers": "An index must be "
    "an integer or a mask. A float is not accepted, even 2.0, and a list takes only one index.",
    "arrays can be converted to Python scalars": "An array was given where one number is needed. "
    "`float`, `int` and the functions of `math` take one number. Those of NumPy take arrays.",
    "setting an array element with a sequence": "Several numbers were put in a place for one, or "
    "the rows of an array have different lengths.",
    "ufunc 'bitwise_xor'|for \\^:": "In Python a power is `**`. `^` is another operation.",
    "ufunc 'bitwise_(and|or)'|for [&|]:": "`&` and `|` are done before `<` and `>`, so each "
    "comparison needs its own brackets: `(a < x) & (x < b)`.",
    "numpy boolean (subtract|negative)": "An array of True and False cannot be negated or "
    "subtracted. Convert it to numbers first.",
    "operand type.*'list'|multiply sequence by|only concatenate list|'list' object has no": "One "
    "value here is a Python list, which does not do arithmetic as an array does. `np.asarray` "
    "converts it.",
    "ufunc '.*did not contain a loop|from dtype\\('<U|could not convert string": "One value here "
    "holds text, such as the names of classes, where numbers are needed.",
    "not positive definite": "Cholesky's method needs every eigenvalue of the matrix to be above "
    "zero, and here one is not.",
    "StopIteration": "`next` found nothing: for this input, no item is left or meets the "
    "condition.",
    "np\\.bincount": "`np.bincount` takes only a vector of integers from zero upwards.",
    "unhashable type": "A key of a dict, or an item of a set, must be a value that cannot change, "
    "such as a number or a tuple. A dict also cannot be sliced.",
    "list.remove": "`remove(x)` looks for the value x in a list. `pop(i)` removes by position.",
    "Singular matrix": "The matrix has no inverse: one of its rows is zero, or is a combination of "
    "the others.",
    "'NoneType'": "A value here is `None`. A function with no `return` gives `None`, and so do "
    "methods that work in place, such as `.sort()` and `.append()`.",
    "'(builtin_function_or_method|method|function)'": "A function or method is used without its "
    "brackets, as `x.sum` for `x.sum()`.",
    "object is not callable": "Round brackets call a function, and this value is not one. An index "
    "needs square brackets, and a product needs `*`.",
    "values to unpack|cannot unpack": "The number of names on the left of `=` is not the number "
    "of values on the right.",
    "zero-size array to reduction|of an empty sequence": "The array is empty here, so it has no "
    "largest or smallest entry.",
    "NameError": "Python does not know this name. It is misspelt, or the line that sets it or "
    "imports it has not run.",
    "UnboundLocalError": "This name gets its value in a line that has not run for this input.",
}


def meaning_of(trace: str) -> str:
    """What the error in this text means, or "" if it holds none of the usual ones."""
    if not re.search(r"^\w*(Error|Exception|StopIteration):", trace, re.M):
        return ""
    found = (text for pattern, text in _MEANINGS.items() if re.search(pattern, trace, re.S))
    return next(found, "")
