"""One small computational graph. Build it with operators, then ask for values or gradients.

>>> w, x, b, y = variable("w", 2), variable("x", 3), variable("b", 1), variable("y", 5)
>>> loss = (w * x + b - y) ** 2
>>> loss.value, backward(loss)[w]
(4, 12)
>>> forward(loss, {w: 1})[loss]
1
"""

from khata.graph.node import *
from khata.graph.operations import *
from khata.graph.passes import *
