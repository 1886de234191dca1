services:
  gitea:
    url: ${GITEA_URL}
    headers: {Authorization: "${GITEA_AUTH}"}
    resources:
      milestones: {path: "/milestones/{id}", key: title}
      labels: {path: "/labels/{id}", key: name, example: {color: "00aabb"}}
