"""The commands that help a person to write a suite.

A suite, its recordings or an OpenAPI document go in. New files, edits to the suite, and findings
about it come out. Each command has its own place to start:

    init      new_project.py copies from starter/; openapi_project.py works from a document
    check     checking.py reads every file, with salvaging, weak_cases and orphans
    accept    accepting.py proves what proposals and expectations draw from a recording
    learn     histories.py reads the HAR files and cassettes that are learned from
    schema    schemas.py
"""
