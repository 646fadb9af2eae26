from zadan.records.compare import causes_first as causes_first
from zadan.records.compare import clause_behind as clause_behind
