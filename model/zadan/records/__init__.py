"""Records: reading them whole, judging them, and telling them in words.

One reader feeds one judge, in a straight line:

    reader       opens a file, and sees which form it is in
      jsonl      JSON
      notes      typed notes, by way of `typed_line` and `grammar`, and `tables`
    games        gives each line its game, and `keys` accounts for each of its keys
    replay       hands it to that game's `referee`, and counts what comes of it
      compare    a claimed state against the model's. The oracle uses it too.
    explain      other readings, if there was a fault

`parse` says what a line's values mean, `account` tells a game, and `notation` writes one.
"""
