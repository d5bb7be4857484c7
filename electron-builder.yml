appId: dev.tapline.app
productName: Tapline
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
directories:
  output: dist
  buildResources: assets
# Everything is bundled into out/, so no package is shipped beside it.
files:
  - out/{main,preload,renderer}/**
  - package.json
  - LICENSE
npmRebuild: false
publish: null
electronLanguages: [en, en-US]
fileAssociations:
  - ext: tapline
    name: Tapline capture
    mimeType: application/x-tapline
    role: Editor
electronFuses:
  # The command line, taps and the demo server run on the app's own Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Changing a fuse breaks the signature, without which Apple silicon does not start a program.
  resetAdHocDarwinSignature: true
linux:
  target: [AppImage, tar.gz]
  executableName: tapline
  category: Development
mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
