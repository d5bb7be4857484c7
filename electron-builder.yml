appId: dev.tapline.app
productName: Tapline
directories:
  output: dist
# Everything is bundled into out/, so no package is shipped beside it.
files:
  - out/**
  - package.json
npmRebuild: false
electronFuses:
  # The demo server runs on the app's own Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
linux:
  target: AppImage
  executableName: tapline
  category: Development
mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
