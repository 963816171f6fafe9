on:   [push,   pull_request]
jobs:
    test:   # the only job
        steps:
        - run: 'npm test'
        - run: |
              a
                b
