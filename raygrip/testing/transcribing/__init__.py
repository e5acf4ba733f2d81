"""Turns a recording into a Driver test.

`listening` replays it and notes each deed as a `Deed`. `rehearsal` tries those on a fresh app until the
`outcome` is the replay's, and `writing` makes a file of them.
"""
