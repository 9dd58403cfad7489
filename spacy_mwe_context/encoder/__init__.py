"""The accurate model: a transformer that tags each word. Only `network` needs PyTorch."""
