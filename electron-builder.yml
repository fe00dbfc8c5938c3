appId: app.brainstem.desktop
directories:
  output: release
icon: assets/icon.png
artifactName: Brainstem-${version}-${os}-${arch}.${ext}
publish: null

# Every library is bundled into dist/ but the two with native code, which come prebuilt.
npmRebuild: false
files:
  # Only this form of the list can choose what to keep from node_modules.
  - from: .
    filter:
      - package.json
      - dist
      - assets/icon.png
      - assets/tray
      - '!**/node_modules/**'
      - '**/node_modules/{@photostructure/sqlite,node-gyp-build,onnxruntime-node,onnxruntime-common}/{package.json,LICENSE*,*.js,dist/**/{*.js,*.mjs,package.json}}'
      - '**/node_modules/@photostructure/sqlite/prebuilds/${platform}-${arch}/*'
      - '**/node_modules/onnxruntime-node/bin/*/${platform}/${arch}/*'
extraResources:
  - from: .
    to: licenses
    filter: [LICENSE, NOTICES.md, dist/LICENSES.md, dist/window/LICENSES.md]
electronLanguages: [en, en-US]

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  resetAdHocDarwinSignature: true

protocols:
  name: Brainstem page
  schemes: [brainstem]

mac:
  target: dmg
  category: public.app-category.productivity
  extendInfo:
    # No Dock icon until the window opens.
    LSUIElement: true
    # macOS shows these when it asks whether Brainstem may read a source.
    NSDocumentsFolderUsageDescription: &notes Brainstem reads the notes that you chose to share.
    NSDesktopFolderUsageDescription: *notes
    NSDownloadsFolderUsageDescription: *notes
    NSFileProviderDomainUsageDescription: *notes
    NSNetworkVolumesUsageDescription: *notes
    NSRemovableVolumesUsageDescription: *notes

win:
  target: nsis

linux:
  target: [AppImage, deb]
  category: Office
  # The deb puts this name on PATH, and `brainstem` is the command's.
  executableName: brainstem-desktop
  maintainer: Brainstem

appImage:
  # The default turns the sandbox off everywhere. The launcher still does where the system has none.
  executableArgs: []
