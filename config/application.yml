# The settings that an operator changes, with their defaults. Castlift reads this file from config/ in its working
# directory. docs/settings.md lists all settings.

# server.address: 127.0.0.1
# server.port: 8080

# castlift.data-dir: data
# castlift.api-token:                 # default: generated once, and kept in <data-dir>/api-token
# castlift.allowed-origins:           # for a wizard hosted elsewhere, such as https://wizard.example.com

# With a URL, no embedded database starts.
# spring.datasource.url: jdbc:postgresql://db.example.com/castlift
# spring.datasource.username: castlift
# spring.datasource.password:

# castlift.fetch.allowed-networks:    # networks that may be fetched although they are not public, such as 10.1.0.0/16
# castlift.fetch.timeout: 30s
# castlift.fetch.max-size: 1GB
# castlift.fetch.per-host: 4

# castlift.import.keep-for: 90d

# castlift.media.max-size: 10GB
# castlift.media.uploads-dir:         # a local copy of wp-content/uploads, for a site that is offline
# castlift.media.s3.bucket:           # with a bucket, media files are stored there and not in the data directory
# castlift.media.s3.endpoint:
# castlift.media.s3.region: us-east-1
# castlift.media.s3.access-key:
# castlift.media.s3.secret-key:
