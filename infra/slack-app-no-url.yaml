# For a stack deployed with `--param slackUrl=none`. The app only posts: it has no buttons and no /triage.
# Paste this at https://api.slack.com/apps: Create New App, From a manifest.
display_information:
  name: fleet-triage
  description: One message per real problem in your Kubernetes fleet, with its cause and its fix.
features:
  bot_user:
    display_name: triage
    always_online: false
oauth_config:
  scopes:
    bot:
      - chat:write
      # To see whether someone is in a user group that may approve a runbook.
      - usergroups:read
      # To find a post whose answer was lost, rather than post it twice.
      - channels:history
      - groups:history
      - channels:read
      - groups:read
settings:
  org_deploy_enabled: false
  socket_mode_enabled: false
  token_rotation_enabled: false
