"""The agents that answer a case's user, and the tools that they are offered.

The conversation so far goes in, and an `AgentReply` comes out. Start at agent.py, which calls on
the sort of agent that the suite has:

    loop.py, loop_*.py    the built-in loop, with tools from tools*.py and mcp_*.py
    own_agent.py          a Python function, or an agent object of one of the frameworks/
    command_agent.py      a process in any language, which case_server.py serves
"""
