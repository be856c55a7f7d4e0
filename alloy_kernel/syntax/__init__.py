"""The grammar, syntax trees and Markdown models."""
