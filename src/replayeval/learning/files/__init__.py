"""The service file: the evidence that goes into it, and the rules as they are written out.

New histories and the old file go in, and the new file's text comes out. Start at service_file.py,
through which `record`, `probe` and `learn` all come.

    on the way in    har.py, other_people.py and evidence.py read, clean and bound the histories
                     corrections.py finds what a person changed in the rules
    on the way out   tidying.py shortens the rules, and support.py says why each is believed
                     summary.py words them for the terminal
"""
