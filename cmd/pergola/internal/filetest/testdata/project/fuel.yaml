# Modèles
servers:
  - url: https://models.example
    private-token: abc
cache:
  path: /srv/modèles
