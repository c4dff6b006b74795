"""`kpweb serve`: three processes, so that an annotator never waits for a researcher.

    browsers -> front -> annotators' routes, in the front's own threads
                      -> all other routes, in the process `research`
                                           and jobs, in the worker's processes

Threads of one Python process take turns, so a slow request would delay every save beside it.
The processes other than the front also run at a lower priority.
"""
