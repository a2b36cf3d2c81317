appId: app.tidemark.desktop
productName: Tidemark
artifactName: ${name}-${version}-${os}-${arch}.${ext}
icon: out/icon.png
npmRebuild: false

files:
  - out/**
  - "!out/plugin/.claude-plugin/types/**"

# Where they can be read without unpacking the archive.
extraResources:
  - { from: LICENSE, to: LICENSE.txt }
  - { from: out/THIRD-PARTY-NOTICES.txt, to: THIRD-PARTY-NOTICES.txt }

# Programs and native libraries cannot be run from inside an archive.
asarUnpack:
  - node_modules/node-notifier/**
  - node_modules/{growly,is-wsl,is-inside-container,is-docker}/**
  - node_modules/@napi-rs/**
  - node_modules/@libsql/**

electronFuses:
  # Hooks run on the app's own binary for users who have no Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  resetAdHocDarwinSignature: true

mac:
  target: [dmg, zip]
  category: public.app-category.developer-tools
  extendInfo:
    # A banner would hide its buttons, and slide away.
    NSUserNotificationAlertStyle: alert

win:
  target: nsis

# No AppImage: it runs from a temporary mount, where hooks could not find it.
linux:
  target: [deb, tar.gz]
  category: Development
  maintainer: The Tidemark authors
