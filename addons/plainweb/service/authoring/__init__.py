"""What `plainweb rules` and the workbench share: explaining a page, drafting a rule, and making and running tests."""
