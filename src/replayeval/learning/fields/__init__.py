"""Finding what each field is: generated, a default or a reference, and which values it takes.

Timelines go in, and a kind's settings come out. kinds/structure.py calls these modules in turn:

    computed.py        fields that follow from other items, such as a count of children
    inputs.py          fields that are written in one form and shown in another
    server_fields.py   ids, times, revisions and defaults, with list_defaults.py; start here
    references.py      fields that point to other items, and what a delete does to those
    validation.py      why writes were rejected, with accepted.py, bounds.py, combinations.py and
                       update_fields.py
"""
