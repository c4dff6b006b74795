"""The two promises to users of release 0.1.0, checked through public interfaces only.

1. A program that follows that release's manual keeps working.
2. Data that it stored opens, whole, in every later version.

    manual/   its manual
    inputs/   short texts and their gold, model-written and model-labelled
    data/     what it stored for those inputs, and what it answered
    making/   the script that made data/

The first three stand for what users have, so they never change. If a test fails, mend the code.
"""
