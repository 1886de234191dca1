extra_fields: drop
resources:
  projects:
    required: [name, owner]
  flags:
    required: [key, project]
    listing:
      query:
        project={value}: filter project
