"""Makes data/ with the release's own code. It has been run once; no test runs it.

    git worktree add ../release e7e8061
    python -m tests.release.making ../release

Use a Python that has the release's requirements. Secrets and times differ from run to run.
"""
